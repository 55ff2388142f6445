// The server's API. Its types are generated from the OpenAPI document by scripts/test-web.

import createClient from "openapi-fetch";
import type { components, paths } from "../schema";

export type Schemas = components["schemas"];
export type Model = Schemas["Model"];

export const api = createClient<paths>();

/** The body of a response, or an error in the server's own words. */
export async function answer<T>(
  request: Promise<{ data?: T; error?: Schemas["Problem"]; response: Response }>,
): Promise<T> {
  const { data, error, response } = await request.catch((cause: unknown) => {
    throw new Error("The server does not answer. Is “akin3d serve” still running?", { cause });
  });
  if (!response.ok) throw new Error(error?.error ?? `The server answered ${response.status}.`);
  return data as T;
}

export function getModel(id: string, signal: AbortSignal): Promise<Model> {
  return answer(api.GET("/api/models/{id}", { params: { path: { id } }, signal }));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
