// Numbers, dates and paths as people read them.

import type { Model, Schemas } from "./api";

// Making a format takes far longer than using one, and the grid uses hundreds a second.
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function whole(number: number): string {
  return WHOLE.format(number);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${whole(count)} ${count === 1 ? noun : plural}`;
}

export function rounded(number: number): string {
  return (number >= 1000 ? WHOLE : SHORT).format(number);
}

export function bytes(count: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(count, 1)) / 10));
  return `${rounded(count / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** Rounded down, so that only all is 100%. */
export function percent(share: number): string {
  return `${Math.floor(share * 100 + 1e-6)}%`;
}

export function duration(seconds: number): string {
  if (seconds < 60) return "less than a minute";
  const minutes = Math.round(seconds / 60);
  return `about ${minutes < 120 ? counted(minutes, "minute") : counted(Math.round(minutes / 60), "hour")}`;
}

export function date(unixTime: number | null | undefined): string {
  return unixTime ? DATE.format(1000 * unixTime) : "Date unknown";
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function sides(extents: number[]): string {
  return extents.map(rounded).join(" × ");
}

/** What follows a length of this model. A file that states no unit is not said to have one. */
export function unitOf(model: Model): string {
  return model.has_unit ? " mm" : "";
}

export function size(model: Model): string {
  if (!model.thumbnail) return "Imported vectors";
  const isLarge = model.has_unit && Math.max(...model.extents) >= 1000;
  return isLarge
    ? `${sides(model.extents.map((side) => side / 1000))} m`
    : sides(model.extents) + unitOf(model);
}

/** The folder or archive that a model is in, which is empty for a dropped file. */
export function folderOf({ path, name }: Model): string {
  return path?.slice(0, -name.length - 1).replace(/(\.\w+)!$/, "$1") ?? "";
}

export function lastStep(path: string): string {
  return path.split(/\/|\\(?!x[89a-f][0-9a-f])/).findLast(Boolean) ?? path;
}

export function isInside(path: string, folder: string): boolean {
  return path.startsWith(folder) && /^($|!?[/\\])/.test(path.slice(folder.length));
}

/** `path` from the name of its root on. */
export function shortened(path: string, roots: Schemas["Root"][]): string {
  const root = roots.find((root) => isInside(path, root.path));
  return root ? lastStep(root.path) + path.slice(root.path.length) : path;
}
