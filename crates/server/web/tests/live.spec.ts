// Changes under an open page. These run on both stores.

import { appendFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { blot, link, names, test, tile, title } from "./site";
import { box, BRICK, LFS_POINTER, PARTS, stl } from "./solids";

test("the page sees a new file, a rename, an overwrite and a new reason, whatever the counts", async ({
  page,
  site,
}) => {
  await site.serve({});
  await page.goto(site.url);
  await expect(page.getByText("The library is empty")).toBeVisible();
  site.write({ "old.stl": BRICK, "bad.stl": LFS_POINTER });
  await expect(names(page)).toHaveText(["old.stl"]);
  site.rename("old.stl", "new.stl");
  await expect(names(page)).toHaveText(["new.stl"]);
  const picture = await page.locator(".tile img").getAttribute("src");
  site.write({ "new.stl": stl(box([10, 20, 40])) });
  await expect(tile(page, "new.stl")).toContainText("10 × 20 × 40");
  await expect(page.locator(".tile img")).not.toHaveAttribute("src", picture!);

  await link(page, "Skipped (1)").click();
  await expect(page.locator(".reasons")).toContainText("Git LFS");
  site.write({ "bad.stl": "" });
  await expect(page.locator(".reasons")).toContainText("The file is empty");
});

test("a model's address, label and way up outlast a move and a slow save", async ({ page, site }) => {
  await site.serve({ "a/brick.stl": BRICK, "a/twin.stl": BRICK, "cube.stl": PARTS["cube.stl"] });
  await page.goto(await site.view("/models/{brick}"));
  await page.getByLabel("Way up").selectOption("y");
  await page.getByLabel("Class", { exact: true }).fill("block");
  await page.keyboard.press("Enter");
  await expect(link(page, /^block$/)).toBeVisible();

  site.rename("a", "b");
  await expect(page.locator("#path")).toHaveText(site.path("b/brick.stl"));
  site.rename("b/brick.stl", "stone.stl");
  await expect(title(page)).toHaveText("stone.stl");

  const edited = stl(box([10, 20, 50]));
  site.write({ "stone.stl": edited.slice(0, 500) });
  await expect(page.getByRole("alert").first()).toContainText("still being saved");
  appendFileSync(site.path("stone.stl"), edited.slice(500));
  await expect(page.locator(".sizes span")).toHaveText(["10", "50", "20"]);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.reload();
  await expect(page.getByLabel("Way up")).toHaveValue("y");
  await expect(link(page, /^block$/)).toBeVisible();
});

test("a folder is still followed after it is relocated", async ({ page, site }) => {
  await site.serve({ "brick.stl": BRICK });
  await page.goto(site.url);
  const [old, moved] = [site.folder, join(site.home, "moved")];
  renameSync(old, moved);
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  expect(site.run(["relocate", old, moved]).status).toBe(0);
  await expect(page.getByRole("alert")).toHaveCount(0);
  site.folder = moved;
  site.write({ "cube.stl": PARTS["cube.stl"] });
  await expect(names(page)).toHaveText(["brick.stl", "cube.stl"]);
});

test("the server starts while its drive is away, and errors go when their cause does", async ({
  page,
  site,
}) => {
  await site.serve({ "brick.stl": BRICK, "cube.stl": PARTS["cube.stl"] });
  const [address, away] = [await site.view("/models/{brick}"), join(site.home, "away")];
  await page.goto(site.at("/skipped"));
  await site.stop();
  await expect(page.locator("footer")).toContainText("The server does not answer");
  await link(page, "Models").click();
  await expect(page.locator("main")).toContainText("That did not work");
  renameSync(site.folder, away);
  await site.start();
  await expect(page.locator(".tile")).toHaveText([/No picture.*brick/, /No picture.*cube/]);

  await page.goto(address);
  await expect(page.locator(".viewer")).toContainText("That did not work");
  await expect(tile(page, "cube")).toContainText("No picture");
  renameSync(away, site.folder);
  await expect(tile(page, "cube").locator("img")).toHaveJSProperty("naturalWidth", 320);
  await expect(page.getByRole("alert")).toHaveCount(0);
  expect((await blot(page, "blue")).count).toBeGreaterThan(1000);
});
