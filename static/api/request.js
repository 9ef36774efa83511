// Requests to the server, and error messages for the user.

import { askToSignIn } from "../ui/sign-in-dialog.js";

/** @import { Params } from "./types.js" */

/** @typedef {RequestInit & { hasNoTimeout?: boolean }} RequestOptions */

const TIMEOUT_MS = 60_000;

export class RequestError extends Error {
  /**
   * @param {number} status 0 if the server gave no answer.
   * @param {string} code
   * @param {string} message
   */
  constructor(status, code, message) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export function unreachable() {
  return new RequestError(
    0,
    "unreachable",
    "The server is not answering. Check that it is running and that you are online.",
  );
}

/**
 * Turns an error reply into a RequestError. A proxy's reply may not be in our format.
 * @param {number} status
 * @param {string} body
 */
export function failureOf(status, body) {
  try {
    const { code, message } = JSON.parse(body).error;
    return new RequestError(status, code, message);
  } catch {
    return new RequestError(status, "bad_reply", `The server answered with status ${status}.`);
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {string} path
 * @param {Params} params
 */
export function withParams(path, params) {
  const query = new URLSearchParams(
    params.map(([name, value]) => [name, String(value)]),
  ).toString();
  return query ? `${path}?${query}` : path;
}

/**
 * If a request fails because the session has ended, shows the sign-in form and then repeats it.
 * @template T
 * @param {() => Promise<T>} send
 * @returns {Promise<T>}
 */
export async function whileSignedIn(send) {
  try {
    return await send();
  } catch (error) {
    if (!(error instanceof RequestError && error.code === "unauthorized")) throw error;
    if (await askToSignIn()) return whileSignedIn(send);
    throw new RequestError(error.status, error.code, "Your session has ended. Sign in again.");
  }
}

/**
 * Resolves with the whole body of a successful reply.
 * @param {string} url
 * @param {RequestOptions} [init]
 */
export function requestBytes(url, init = {}) {
  return whileSignedIn(() => fetchBytes(url, init));
}

/**
 * @param {string} url
 * @param {RequestOptions} options
 */
async function fetchBytes(url, { hasNoTimeout, ...init }) {
  const controller = new AbortController();
  const timer = hasNoTimeout ? 0 : setTimeout(() => controller.abort(), TIMEOUT_MS);
  init.signal?.addEventListener("abort", () => controller.abort(), { once: true });
  let response, body;
  try {
    response = await fetch(url, { ...init, signal: controller.signal });
    body = await response.arrayBuffer();
  } catch {
    throw unreachable();
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw failureOf(response.status, new TextDecoder().decode(body));
  return body;
}

/**
 * @param {string} url
 * @param {{ method?: string, body?: object, signal?: AbortSignal, hasNoTimeout?: boolean }} [options]
 * @returns {Promise<any>} The parsed reply, or null if it is empty.
 */
export async function requestJson(url, { method, body, signal, hasNoTimeout } = {}) {
  const headers = {
    Accept: "application/json",
    ...(body && { "Content-Type": "application/json" }),
  };
  const bytes = await requestBytes(url, {
    method,
    headers,
    signal,
    hasNoTimeout,
    body: body && JSON.stringify(body),
  });
  if (!bytes.byteLength) return null;
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new RequestError(
      502,
      "bad_reply",
      "The reply is not from artflame. A proxy may want you to sign in again.",
    );
  }
}
