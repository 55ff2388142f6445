// What a tile says of its model. Where there is no room for all, what tells it from the others stays.

import type { Model, Schemas } from "../api";
import { folderOf, shortened } from "../format";

/** How many letters fit in the two lines of the narrowest tile. */
const NAME_ROOM = 38;
const ENDING = 12;
/** Splits off the extension, with a short last word or else two letters. */
const BEFORE_ENDING = /^(.*?)((?:(?<=[\W_])[^\W_]{1,8}|.{0,2})\.\w{1,5})?$/su;

export interface Caption {
  name: string;
  /** The end of the name, which stays on one line. */
  ending: string;
  /** At most two steps of its folder. */
  place: string[];
}

function commonStart<T>(a: ArrayLike<T>, b: ArrayLike<T>): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Where `own` first differs from the most alike of the others, or 0 if there is none. */
function firstDifference<T>(own: T[], others: T[][]): number {
  const starts = others.map((other) => [commonStart(own, other), other.length] as const);
  return Math.max(
    0,
    ...starts.filter(([start, length]) => start < Math.max(length, own.length)).map(([it]) => it),
  );
}

function cutName(name: string, others: Model[]): string {
  if (name.length <= NAME_ROOM) return name;
  const letters = [...name];
  const rivals = others.filter((other) => other.name.startsWith(name.slice(0, ENDING)));
  const differs = firstDifference(
    letters,
    rivals.map((other) => [...other.name]),
  );
  const part = (start: number, end?: number) => letters.slice(start, end).join("");
  const head = NAME_ROOM - ENDING - 1;
  if (differs < head - 3 || differs > letters.length - ENDING) return `${part(0, head)}…${part(-ENDING)}`;
  const rest =
    differs - 4 + head > letters.length ? part(-head) : `${part(differs - 4, differs + 14)}…${part(-5)}`;
  return `${part(0, ENDING)}…${rest}`;
}

export function captions(models: Model[], roots: Schemas["Root"][]): Caption[] {
  const folders = models.map((model) => {
    const steps = shortened(folderOf(model), roots).split("/").filter(Boolean);
    // With one root, its name tells nothing apart.
    return roots.length === 1 && steps.length > 1 ? steps.slice(1) : steps;
  });
  return models.map((model, at) => {
    const steps = folders[at]!;
    const namesakes = folders.filter((_, other) => models[other]!.name === model.name);
    const first = Math.min(firstDifference(steps, namesakes), steps.length - 2);
    const place = steps.length > 2 ? [steps[first]!, steps.at(-1)!] : steps;
    const [, name = "", ending = ""] = BEFORE_ENDING.exec(cutName(model.name, models))!;
    return { name, ending, place };
  });
}
