// Searching with a file: a model, a scan or a photo.

import { answer, api, sending } from "../api";
import { bytes } from "../format";
import { addressOf, go } from "../state/address";
import { Cell } from "../state/cell";
import { notice, tellFailure } from "../state/changes";
import { library } from "../state/library";
import { keepPicture } from "./pictures";

/** Systems give some models, such as DXF files, a type of image too. */
const PICTURE = /\.(jpe?g|jfif|png|webp|gif|bmp|avif|hei[cf]|tiff?)$/i;

/** What covers the page while a file is dragged over it or read. */
export const curtain = new Cell<string | undefined>(undefined);

export function searchByPicture(image: ImageBitmap | HTMLCanvasElement): void {
  const filters = location.pathname === "/" ? location.search : "";
  go(addressOf("/", { picture: keepPicture(image), words: null, only: null, count: null }, filters));
}

async function searchWith(file: File): Promise<void> {
  if (PICTURE.test(file.name)) {
    const image = await createImageBitmap(file).catch((cause: unknown) => {
      throw new Error(`${file.name} cannot be read as a picture; save it as JPEG or PNG.`, { cause });
    });
    return searchByPicture(image);
  }
  const limit = library.value.status?.upload_limit ?? Infinity;
  if (file.size > limit)
    throw new Error(`${file.name} is over the limit of ${bytes(limit)}; use “akin3d search FILE”.`);
  const { id } = await answer(
    api.POST("/api/uploads", { params: { query: { name: file.name } }, ...sending(file) }),
  );
  go(`/models/${id}`);
}

export async function searchByFiles([file, ...others]: File[]): Promise<void> {
  curtain.set(file && `Reading ${file.name}`);
  if (!file) return;
  try {
    await searchWith(file);
    notice.set(
      others.length > 0 ? { text: `Only the first file, ${file.name}, is searched with.` } : undefined,
    );
  } catch (error) {
    tellFailure(error);
  }
  curtain.set(undefined);
}

/** Takes files that are dropped or pasted anywhere. */
export function acceptFiles(): void {
  function on(name: "dragover" | "dragleave" | "drop", act: (event: DragEvent) => unknown) {
    addEventListener(name, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      act(event);
    });
  }
  on("dragover", () => curtain.set("Drop a model, a scan or a photo to search with it"));
  on("dragleave", (event) => event.relatedTarget ?? curtain.set(undefined));
  on("drop", ({ dataTransfer }) => {
    const entry = dataTransfer!.items[0]?.webkitGetAsEntry();
    if (!entry?.isDirectory) return searchByFiles([...dataTransfer!.files]);
    curtain.set(undefined);
    tellFailure(
      `${entry.name} is a folder. Drop one model to search with it, or add the folder with “akin3d index FOLDER”.`,
    );
  });
  document.addEventListener("paste", (event) => {
    if (!event.clipboardData?.files.length) return;
    event.preventDefault();
    void searchByFiles([...event.clipboardData.files]);
  });
}
