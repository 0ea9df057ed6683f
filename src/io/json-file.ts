import { parse as locate } from 'json-source-map';
import { fileError, type LipSyncError, messageOf, quote } from '../core/errors.js';
import { parseJson, type Reviver, toStrictJson } from './json.js';
import { JsonNode, type JsonPath } from './json-node.js';
import { lineAt } from './lines.js';

/** Finding a line takes memory for every value, so the errors of a longer file go without. */
const MAX_LOCATED_LENGTH = 2 ** 22;

function syntaxError(text: string, name: string): LipSyncError {
  let fault = '';
  try {
    if (text.length <= MAX_LOCATED_LENGTH) locate(text);
  } catch (error) {
    fault = messageOf(error);
  }
  const at = Number(/position (\d+)$/.exec(fault)?.[1] ?? text.length);
  const found = quote(text.slice(at, at + 20).split('\n')[0]);
  let cause = `unexpected ${found} in the JSON. Check its commas, quotes and brackets.`;
  if (text[at - 1] === '\\') cause = 'a string holds a stray backslash. Write a backslash as \\\\.';
  if (at >= text.length) cause = 'the JSON is cut off or broken. Export the file again.';
  return fileError(name, /Unexpected/.test(fault) ? lineAt(text, at) : undefined, cause);
}

/** A missing field takes the line of the nearest thing around it. */
function lineOf(text: string, path: JsonPath): number | undefined {
  try {
    const places = text.length <= MAX_LOCATED_LENGTH ? locate(text).pointers : {};
    const steps = path.map((key) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`);
    while (steps.length > 0 && !places[steps.join('')]) steps.pop();
    return places[steps.join('')].value.line + 1;
  } catch {
    return undefined;
  }
}

/** Parses the text of a file. Its errors, and those of its nodes, give the file's name and the line. */
export function openJsonFile(text: string, name: string, reviver?: Reviver): JsonNode {
  try {
    return new JsonNode(parseJson(text, reviver), (cause, path, code) => {
      throw fileError(name, lineOf(toStrictJson(text), path), cause, code);
    });
  } catch {
    throw syntaxError(toStrictJson(text), name);
  }
}
