// The server's API. Its types are generated from the OpenAPI document by scripts/test-web.

import createClient from "openapi-fetch";
import type { components, paths } from "../schema";

export type Schemas = components["schemas"];
export type Model = Schemas["Model"];

/** What a path gives as JSON, though it may have other forms to download. */
export type Json<Path extends keyof paths> = paths[Path]["get"] extends {
  responses: { 200: { content: { "application/json": infer Body } } };
}
  ? Body
  : never;
export type Params<Path extends keyof paths> = NonNullable<paths[Path]["get"]>["parameters"];
export type Query<Path extends keyof paths> = NonNullable<Params<Path>["query"]>;

export const api = createClient<paths>();

interface Outcome<Body> {
  data?: Body;
  error?: Schemas["Problem"];
  response: Response;
}

/** A response that succeeded, or an error in the server's own words. */
export async function succeeded<Body>(
  request: Promise<Outcome<Body>>,
): Promise<{ data: Body; headers: Headers }> {
  const { data, error, response } = await request.catch((cause: unknown) => {
    throw new Error("The server does not answer. Is “akin3d serve” still running?", { cause });
  });
  if (!response.ok) throw new Error(error?.error ?? `The server answered ${response.status}.`);
  return { data: data as Body, headers: response.headers };
}

/** The body of a response. Only a download is text, and the page leaves those to links. */
export async function answer<Body>(request: Promise<Outcome<Body>>): Promise<Exclude<Body, string>> {
  return (await succeeded(request)).data as Exclude<Body, string>;
}

export function getJson<Path extends keyof paths>(
  path: Path,
  params: Params<Path>,
  signal?: AbortSignal,
): Promise<Json<Path>> {
  // The client's own types cannot follow a path that is itself a type parameter.
  const get = api.GET as (path: string, options: object) => Promise<Outcome<Json<Path>>>;
  return answer(get(path, { params, signal }));
}

/** The options that send a file as a request's body. */
export function sending(file: Blob) {
  return { headers: { "Content-Type": "application/octet-stream" }, body: "", bodySerializer: () => file };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
