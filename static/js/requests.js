// Asking the server. Every failure becomes an Error whose message can be shown to the reader.

const parse = (markup) => new DOMParser().parseFromString(markup, "text/html");

async function causeOf(response) {
  const stated = response.headers.get("Content-Type")?.includes("json")
    ? (await response.json()).message
    : parse(await response.text()).querySelector("#error, #messages .problem")?.textContent;
  return stated ?? `The server answered with error ${response.status}.`;
}

export async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (!response.ok) throw new Error(await causeOf(response));
  return response;
}

export async function requestPage(address, options) {
  const response = await request(address, options);
  return { url: response.url, page: parse(await response.text()) };
}
