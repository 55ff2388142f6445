import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { countPixels, test } from "./site";
import { box, PARTS, stl } from "./solids";

const BRICK = stl(box([10, 20, 30]));

test("a copy that is marked as no duplicate leaves its group until that is undone", async ({
  page,
  site,
}) => {
  await site.serve({ ...PARTS, "brick.stl": BRICK, "turned.stl": stl(box([30, 10, 20], [5, 5, 5])) });
  await page.goto(site.at("/duplicates"));
  await expect(page.locator(".group li")).toHaveText([/brick\.stl/, /turned\.stl.*same/]);
  await page.getByRole("link", { name: "Compare" }).click();
  await expect(page.getByRole("heading", { name: "same" })).toBeVisible();
  expect(await countPixels(page, "red")).toBe(0);
  await page.goBack();

  await page.getByRole("button", { name: "Not a duplicate" }).click();
  await expect(page.getByText("No copies were found")).toBeVisible();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.locator(".group li")).toHaveCount(2);
});

test("an overlay is hot where two models differ", async ({ page, site }) => {
  await site.serve({ "brick.stl": BRICK, "studded.stl": stl(box([10, 20, 30]), box([4, 4, 3], [3, 8, 30])) });
  await page.goto(site.at(`/compare/${(await site.model("brick")).id}/${(await site.model("studded")).id}`));
  await expect(page.getByRole("heading", { name: "different" })).toBeVisible();
  expect(await countPixels(page, "red")).toBeGreaterThan(200);
});

test("a clean-up moves only the chosen copies, and undo puts them back", async ({ page, site }) => {
  const copies = ["brick (1).stl", "brick (2).stl", "brick.stl"];
  await site.serve(Object.fromEntries(copies.map((name) => [name, BRICK])));
  const files = () =>
    readdirSync(site.folder)
      .filter((name) => name.endsWith(".stl"))
      .sort();
  await page.goto(site.at("/duplicates/cleanup"));
  await expect(page.getByRole("checkbox", { name: "brick.stl" })).toBeDisabled();
  await page.getByRole("checkbox", { name: "brick (2).stl" }).uncheck();
  await page.getByRole("button", { name: "Move 1 file to quarantine" }).click();
  await expect(page.getByText("1 file in quarantine")).toBeVisible();
  expect(files()).toEqual(["brick (2).stl", "brick.stl"]);

  await page.reload();
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(page.getByText("Moved 1 file back.")).toBeVisible();
  expect(files()).toEqual(copies);
  expect(readFileSync(join(site.folder, "brick (1).stl"), "utf8")).toBe(BRICK);
  await expect(page.getByRole("button", { name: "Move 2 files to quarantine" })).toBeEnabled();
});

test("a copy of another name needs an option, and a link can take its place", async ({ page, site }) => {
  await site.serve({ "left.stl": BRICK, "right.stl": BRICK });
  await page.goto(site.at("/duplicates/cleanup"));
  await expect(page.getByText("Nothing to move")).toBeVisible();
  await page.getByRole("checkbox", { name: "Leave a link" }).check();
  await page.getByRole("checkbox", { name: "other names" }).check();
  await page.getByRole("button", { name: "Move 1 file to quarantine" }).click();
  await expect(page.getByText("1 file in quarantine")).toBeVisible();
  expect(readFileSync(join(site.folder, "right.stl"), "utf8")).toBe(BRICK);
});

test("the API takes folders to look in and to protect, each more than once", async ({ request, site }) => {
  await site.serve({ "a.stl": BRICK, "b.stl": BRICK, "c.stl": BRICK });
  const ask = async (address: string, name: string) => {
    const query = new URLSearchParams(["b.stl", "c.stl"].map((file) => [name, join(site.folder, file)]));
    return (await request.get(site.at(`${address}&${query.toString()}`))).json() as Promise<unknown>;
  };
  expect(await ask("/api/duplicates?kind=copies", "folder")).toMatchObject({
    groups: [{ members: [{ model: { name: "b.stl" } }, { model: { name: "c.stl" } }] }],
  });
  expect(await ask("/api/cleanup/plan?any_name=true", "protect")).toMatchObject({
    groups: [{ move: [{ name: "a.stl" }] }],
  });
});
