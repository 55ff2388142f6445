// Photos and drawings to search with. They stay in this tab, where an address names one by its key.

import { storedCell } from "../state/cell";

/** Twice what the vision model sees. */
const SIDE = 448;
const MOST_KEPT = 12;

const kept = storedCell<[key: string, dataUrl: string][]>(sessionStorage, "pictures", []);

/** Keeps a small copy on white, and returns its key. */
export function keepPicture(image: ImageBitmap | HTMLCanvasElement): string {
  const scale = Math.min(1, SIDE / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.ceil(side * scale)) as [
    number,
    number,
  ];
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = Object.assign(canvas.getContext("2d")!, {
    fillStyle: "white",
    imageSmoothingQuality: "high",
  });
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  const key = Date.now().toString(36);
  kept.set([...kept.value.slice(1 - MOST_KEPT), [key, canvas.toDataURL("image/jpeg", 0.92)]]);
  return key;
}

export function pictureUrl(key: string): string | undefined {
  return kept.value.find(([other]) => other === key)?.[1];
}

export function pictureFile(key: string): Blob {
  const base64 = pictureUrl(key)?.split(",")[1];
  if (!base64) throw new Error("This picture is no longer kept; drop or draw it again.");
  return new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
}
