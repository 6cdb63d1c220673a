// Requests to the server.

import { buildUrl, getRoute, restoreScrollPositions } from "./router.js";
import { useLayoutEffect, useState } from "./ui.js";

let unstoredToken;
let loadingCount = 0;

// A login link has the token in its fragment, which browsers do not send. Unlike a cookie,
// localStorage is isolated by port.
function getAuthorizationHeaders() {
  let token = new URLSearchParams(location.hash.slice(1)).get("token");
  try {
    if (token) {
      localStorage.setItem("token", token);
      history.replaceState(history.state, "", location.pathname + location.search);
    }
    token = localStorage.getItem("token");
  } catch {
    // The browser blocks storage, so the token lasts until the page is reloaded.
    token ??= unstoredToken;
    unstoredToken = token;
  }
  return token ? { Authorization: `Bearer ${encodeURIComponent(token)}` } : {};
}

async function sendRequest(name, params, options = {}) {
  const headers = getAuthorizationHeaders();
  let response;
  try {
    response = await fetch(buildUrl(`api/${name}`, params), { ...options, headers });
  } catch {
    throw new Error("The explorer has stopped. Run `thes serve` again, then reload this page.");
  }
  if (response.ok) return response;
  const details = await response.json().catch(() => ({
    message: "The request failed. The terminal that runs `thes serve` shows why.",
  }));
  throw Object.assign(new Error(), details);
}

export async function getJson(name, params) {
  return (await sendRequest(name, params)).json();
}

export async function postJson(name, params, body) {
  return (await sendRequest(name, params, { method: "POST", body: JSON.stringify(body) })).json();
}

/** Save a response as a file. A plain link could not send the Authorization header. */
export async function downloadFile(name, params, options) {
  const response = await sendRequest(name, params, options);
  const link = document.createElement("a");
  link.download = response.headers.get("Content-Disposition").match(/filename="(.*)"/)[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return response.headers;
}

export function isPageLoading() {
  return loadingCount > 0;
}

/** Mark the page as busy while `isLoading`, and restore its scroll positions afterwards. */
export function useLoadingState(isLoading) {
  useLayoutEffect(() => {
    const main = document.querySelector("main");
    // The timeout lets a response mount the components that send the next requests.
    const scheduleIdleCheck = () =>
      setTimeout(() => {
        if (loadingCount) return;
        restoreScrollPositions();
        main.ariaBusy = "false";
      });
    if (!isLoading) return void scheduleIdleCheck();
    loadingCount++;
    main.ariaBusy = "true";
    return () => {
      loadingCount--;
      scheduleIdleCheck();
    };
  }, [isLoading, getRoute()]);
}

/**
 * Fetch an endpoint whenever `params` or `version` changes.
 *
 * Returns {data, error, params, requestTime, isLoading}. While a request is pending, the other
 * fields describe the previous response. An `isBackground` request does not make the page busy.
 */
export function useApi(name, params = {}, { version, isBackground = false } = {}) {
  const key = `${buildUrl(name, params)} ${version}`;
  const [result, setResult] = useState({});
  useLayoutEffect(() => {
    let isCurrent = true;
    const request = { key, name, params, requestTime: performance.now() };
    getJson(name, params).then(
      (data) => isCurrent && setResult({ ...request, data }),
      (error) => isCurrent && setResult({ ...request, error }),
    );
    return () => {
      isCurrent = false;
    };
  }, [key]);
  const isLoading = result.key !== key;
  useLoadingState(isLoading && !isBackground);
  return { ...result, isLoading };
}
