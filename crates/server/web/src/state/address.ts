// The address bar holds the whole state of a view, so that every view can be bookmarked.

import { useEffect } from "preact/hooks";
import { Cell, useCell } from "./cell";
import { leavePlace, resetPlace, returnToPlace } from "./place";

export type Changes = Record<string, string | string[] | number | boolean | null | undefined>;

/** What the page keeps with each step of the browser's history. */
interface Step {
  key: string;
  /** Whether the step before it is of this page too. */
  hasEarlier?: boolean;
  /** The field whose typing made it. */
  field?: string;
}

interface Manner {
  /** Take the place of the present step. */
  replace?: boolean;
  /** Only the results change, so what surrounds them is not scrolled. */
  stay?: boolean;
  /** All that is typed into one field in a row is one step. */
  field?: string;
}

const newKey = () => Math.random().toString(36).slice(2);
const address = new Cell(location.href);
let step = (history.state as Step | null) ?? { key: newKey() };

export function go(to: string, { replace = false, stay = false, field }: Manner = {}): void {
  const isSame = new URL(to, location.href).href === location.href;
  if (replace || isSame || (field && field === step.field)) {
    history.replaceState(step, "", to);
  } else {
    leavePlace(step.key);
    step = { key: newKey(), hasEarlier: true, field };
    history.pushState(step, "", to);
  }
  if (!replace) resetPlace(stay);
  address.set(location.href);
}

/** Changes some of the present view's query, and returns to the first page of its results. */
export function refine(changes: Changes, field?: string): void {
  go(changed({ offset: null, count: null, ...changes }), { stay: true, field });
}

export function goBack(): void {
  if (step.hasEarlier) history.back();
  else if (location.pathname !== "/") go("/");
}

/** `path` with `kept` and `changes` as its query. Empty values are left out. */
export function addressOf(path: string, changes: Changes, kept = ""): string {
  const query = new URLSearchParams(kept);
  for (const [name, value] of Object.entries(changes)) {
    query.delete(name);
    for (const each of [value].flat()) if (each) query.append(name, String(each));
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

/** The present view's address with some of its query changed. */
export function changed(changes: Changes): string {
  return addressOf(location.pathname, changes, location.search);
}

export function parameter(name: string): string | undefined {
  return new URLSearchParams(location.search).get(name) || undefined;
}

export function parameters(name: string): string[] {
  return new URLSearchParams(location.search).getAll(name);
}

export function numberParameter(name: string): number | undefined {
  const number = Number(parameter(name));
  return number >= 0 && number < Infinity ? number : undefined;
}

export function isOn(name: string): boolean {
  return parameter(name) === "true";
}

function followLink(event: MouseEvent): void {
  const link = (event.target as Element).closest("a");
  const wantsNewTab = event.button !== 0 || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || link.target || link.hasAttribute("download") || wantsNewTab || event.defaultPrevented) return;
  event.preventDefault();
  go(link.href, { stay: "stay" in link.dataset });
}

export function followAddress(): void {
  history.scrollRestoration = "manual";
  history.replaceState(step, "");
  returnToPlace(step.key);
  addEventListener("click", followLink);
  addEventListener("pagehide", () => leavePlace(step.key));
  addEventListener("popstate", () => {
    leavePlace(step.key);
    step = (history.state as Step | null) ?? { key: newKey() };
    address.set(location.href);
    returnToPlace(step.key);
  });
}

/** Draws the caller again whenever the address changes, and returns the steps of its path. */
export function useAddress(): string[] {
  useCell(address);
  return location.pathname.split("/").filter(Boolean);
}

export function useTitle(title: string | undefined): void {
  useEffect(() => {
    document.title = title ? `${title} · akin3d` : "akin3d";
  }, [title]);
}
