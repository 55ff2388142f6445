// The address bar holds the whole state of a view, so that every view can be bookmarked.

import { useEffect, useState } from "preact/hooks";

export type Changes = Record<string, string | number | boolean | null | undefined>;

export function go(address: string, { replace = false } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** `path` with `kept` and `changes` as its query. Empty values are left out. */
export function addressOf(path: string, changes: Changes, kept = ""): string {
  const query = new URLSearchParams(kept);
  for (const [name, value] of Object.entries(changes)) {
    if (value) query.set(name, String(value));
    else query.delete(name);
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

/** The present view's address with some of its query changed. */
export function changed(changes: Changes): string {
  return addressOf(location.pathname, changes, location.search);
}

export function parameter(name: string): string | undefined {
  return new URLSearchParams(location.search).get(name) ?? undefined;
}

export function numberParameter(name: string): number | undefined {
  const text = parameter(name);
  return text ? Number(text) : undefined;
}

function followLink(event: MouseEvent): void {
  const link = (event.target as Element).closest("a");
  const wantsNewTab = event.button !== 0 || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || link.target || wantsNewTab || event.defaultPrevented) return;
  event.preventDefault();
  go(link.href);
}

/** Draws the caller again whenever the address changes, and returns the steps of its path. */
export function useAddress(): string[] {
  const [, setAddress] = useState(location.href);
  useEffect(() => {
    const update = () => setAddress(location.href);
    addEventListener("popstate", update);
    addEventListener("click", followLink);
    return () => {
      removeEventListener("popstate", update);
      removeEventListener("click", followLink);
    };
  }, []);
  return location.pathname.split("/").filter(Boolean);
}

export function useTitle(title: string | undefined): void {
  useEffect(() => {
    document.title = title ? `${title} · akin3d` : "akin3d";
  }, [title]);
}
