/** Downloads a file that the build gzipped, so that it is small even from a host that does not compress. */
export async function fetchPacked(url: string, name: string): Promise<ArrayBuffer> {
  const { ok, status, body } = await fetch(url);
  if (!ok || !body) throw new Error(`${name} did not load (HTTP ${status})`);
  return new Response(body.pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}
