// Sends a file to the server. Only XMLHttpRequest reports an upload's progress.

import { RequestError, failureOf, whileSignedIn } from "./request.js";

/**
 * @param {string} url
 * @param {FormData} form
 * @param {(share: number) => void} onProgress From 0 to 1.
 * @param {AbortSignal} [signal]
 * @returns {Promise<{ reply: any, isNew: boolean }>}
 */
export function sendUpload(url, form, onProgress, signal) {
  return whileSignedIn(() => sendOnce(url, form, onProgress, signal));
}

/** @type {typeof sendUpload} */
function sendOnce(url, form, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    const cancelled = () => reject(new RequestError(0, "cancelled", "Cancelled."));
    if (signal?.aborted) return cancelled();
    signal?.addEventListener("abort", () => request.abort());
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onabort = cancelled;
    request.onerror = () =>
      reject(
        new RequestError(
          0,
          "unreachable",
          "The upload broke off. Check that the server is running and that this is a file, not a folder.",
        ),
      );
    request.onload = () => {
      try {
        if (request.status < 300)
          return resolve({
            reply: JSON.parse(request.responseText),
            isNew: request.status === 201,
          });
      } catch {
        // Not our JSON, so it is reported by its status.
      }
      reject(failureOf(request.status, request.responseText));
    };
    request.open("POST", url);
    request.setRequestHeader("Accept", "application/json");
    request.send(form);
  });
}
