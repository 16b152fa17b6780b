import { search } from "./route.js";

const TOKEN = "tallywatch-token";

export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set: (value) => (value ? sessionStorage.setItem(TOKEN, value) : sessionStorage.removeItem(TOKEN)),
};

async function request(method, path, body) {
  const headers = { "Content-Type": "application/json", ...(token.get() && { "X-Auth-Token": token.get() }) };
  const reply = await fetch(`../${path}`, { method, headers, body: body && JSON.stringify(body) }).catch(() => {
    throw new Error("tallywatch does not answer. Check that it is running");
  });
  if (!reply.ok) {
    const { detail } = await reply.json().catch(() => ({}));
    const challenge = reply.headers.get("WWW-Authenticate") ?? "";
    throw Object.assign(new Error(detail ?? `the server answered ${reply.status}`), {
      status: reply.status,
      challenge,
    });
  }
  return reply.headers.get("Content-Type").includes("json") ? reply.json() : reply.text();
}

export const get = (path, parameters = {}) => request("GET", path + search(parameters));
export const post = (path, body) => request("POST", path, body);
export const remove = (path) => request("DELETE", path);
