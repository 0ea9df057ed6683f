// Only the worker imports it. Found late, it would make the development server reload the page.
export default { optimizeDeps: { include: ['kokoro-js'] }, worker: { format: 'es' } };
