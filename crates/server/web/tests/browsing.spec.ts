import { expect } from "@playwright/test";
import { button, link, names, test, tile, title } from "./site";
import { box, bracket, BRICK, cylinder, gltf, LFS_POINTER, moved, obj, PARTS, stl, zip } from "./solids";

test("filters apply as they are typed, each is a step back, and all survive a reload", async ({
  page,
  site,
}) => {
  await site.serve(PARTS);
  await page.goto(site.url);
  await expect(title(page)).toHaveText("7 models");
  for (const image of await page.locator(".tile img").all())
    await expect(image).toHaveJSProperty("naturalWidth", 320);

  await page.getByRole("searchbox").pressSequentially("ROD");
  await expect(names(page)).toHaveText(["rod-1.stl", "rod-2.stl", "rod-3.stl"]);
  await page.getByLabel("max mm").pressSequentially("90.5");
  await expect(names(page)).toHaveText(["rod-2.stl", "rod-3.stl"]);
  await page.reload();
  await expect(names(page)).toHaveText(["rod-2.stl", "rod-3.stl"]);
  await page.getByLabel("Format").selectOption("obj");
  await expect(link(page, "3 models match without the filters")).toBeVisible();

  for (const count of [2, 3, 7]) {
    await page.goBack();
    await expect(names(page)).toHaveCount(count);
  }
  await expect(page.getByLabel("max mm")).toHaveValue("");
  await page.getByLabel("Order").selectOption("size");
  await expect(names(page)).toHaveText([/rod-1/, /rod-2/, /rod-3/, /plate-1/, /plate-2/, /plate-3/, /cube/]);
});

test("words match names and folders in any order, whatever the separators and accents", async ({
  page,
  site,
}) => {
  const paths = ["Hotend/fan_mount.stl", "z/Mount_Hot-End.stl", "z/Geha\u0308use.stl", "z/gear_mount.stl"];
  await site.serve(Object.fromEntries(paths.map((path, at) => [path, stl(box([5, 6, 7 + at]))])));
  await page.goto(site.url);
  for (const [words, found] of [
    ["hotend mount", ["Mount_Hot-End.stl", "fan_mount.stl"]],
    ["GEHÄUSE", [/Geh/]],
    ["fan, hotend", ["fan_mount.stl"]],
    ["gehause", [/Geh/]],
    ["models", []],
  ] as const) {
    await page.getByRole("searchbox").fill(words);
    await expect(names(page)).toHaveText(found);
  }
});

test("a folder adds to the other filters, in the grid and in results", async ({ page, site }) => {
  await site.serve({ ...PARTS, "rods/kit.zip": zip({ "long/rod-4.stl": stl(box([120, 4, 4])) }) });
  await page.goto(site.at("/?min_size=85"));
  const tree = page.getByRole("navigation", { name: "Folders" });
  await expect(tree.locator(".folder")).toHaveText([
    "All folders",
    "models 3",
    "rods 3",
    "kit.zip 1",
    "long 1",
  ]);
  await button(tree, /^kit.zip/).click();
  await expect(names(page)).toHaveText(["rod-4.stl"]);
  await button(tree, /^rods/).click();
  await expect(names(page)).toHaveText(["rod-4.stl", "rod-1.stl", "rod-2.stl"]);

  await page.goto(await site.view("/models/{cube}?max_size=95"));
  await button(page, "Folder").click();
  await button(page.getByRole("dialog"), /^rods/).click();
  await expect(names(page)).toHaveText([/rod-[23]/, /rod-[23]/]);
  await link(page, /^models$/).click();
  await expect(title(page)).toHaveText("6 models");
});

test("tiles show what tells them apart, and no unit that their file lacks", async ({ page, site }) => {
  const long = (hand: string) => `front_idler_tensioner_bearing_${hand}_printed_part_revision_2.stl`;
  await site.serve({
    "kits/old/gantry/left/arm.stl": stl(box([1, 2, 3])),
    "kits/new/gantry/left/arm.stl": stl(box([1, 2, 4])),
    [long("inner")]: stl(box([1, 2, 5])),
    [long("outer")]: stl(box([1, 2, 6])),
    "metres.gltf": gltf(box([1, 2, 7])),
  });
  await page.goto(site.url);
  await expect(tile(page, "arm.stl").locator(".place")).toHaveText(["newleft", "oldleft"]);
  await expect(tile(page, "front").locator(".name")).toHaveText([/inner/, /outer/]);
  for (const name of await names(page).all())
    expect(await name.evaluate((it) => it.scrollHeight - it.clientHeight)).toBe(0);
  await expect(tile(page, "arm.stl").locator(".detail")).toHaveText(["1 × 2 × 4", "1 × 2 × 3"]);
  await expect(tile(page, "metres").locator(".detail")).toHaveText("1 × 2 × 7 m");
});

test("copies and re-exports fold into one tile, but no other part does", async ({ page, site }) => {
  const boss = (sides: number) => [
    ...bracket(),
    ...moved(cylinder(4, 6, sides), ([x, y, z]) => [x + 14, y + 12, z + 5]),
  ];
  await site.serve({
    "arm (1).stl": stl(boss(24)),
    "arm.stl": stl(boss(24)),
    "fine/arm.obj": obj(boss(96)),
    "other hand.stl": stl(moved(boss(24), ([x, y, z]) => [x, -y, z])),
    "brick.stl": BRICK,
  });
  await page.goto(site.url);
  await expect(page.locator(".tile")).toHaveText([/^arm.stl.*3 files$/, /^brick/, /^other hand/]);
  await expect(title(page)).toHaveText("5 models 3 designs");
  await page.getByLabel("Every file").check();
  await expect(names(page)).toHaveCount(5);
  await page.goto(await site.view("/models/{brick}"));
  await expect(names(page)).toHaveCount(2);
  await expect(page.locator(".badge.copies")).toHaveText("3 files");
});

test("a long grid holds only what is in sight, and keeps its place on the way back", async ({
  page,
  site,
}) => {
  const name = (number: number) => `${String(number).padStart(4, "0")}.stl`;
  await site.serve(Object.fromEntries(Array.from({ length: 1500 }, (_, number) => [name(number), BRICK])));
  await page.goto(site.at("/?unfolded=true"));
  await expect(names(page).first()).toHaveText("0000.stl");
  await page.locator(".scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight));
  await expect(page.getByText("1499.stl")).toBeInViewport();
  expect(await names(page).count()).toBeLessThan(100);
  await page.getByText("1499.stl").click();
  await expect(page.locator(".results .tile")).toHaveText([/1499 files/]);
  await page.goBack();
  await expect(link(page.locator(".scroller"), "1499.stl")).toBeFocused();
  await expect(page.locator(".scroller").getByText("1499.stl")).toBeInViewport();
});

test("skipped files are all listed with a next step, can be searched, and are pointed to", async ({
  page,
  site,
}) => {
  await site.serve({
    "brick.stl": BRICK,
    "arm.stl": LFS_POINTER,
    "dragon.rar": "Rar!\x1a\x07",
    "notes.zip": zip({ "read me.txt": "none" }),
    "project.stl": zip({ "3D/3dmodel.model": "<model/>", "[Content_Types].xml": "<Types/>" }),
    "scan.xyz": "0 0 0\n",
  });
  await page.goto(site.url);
  await link(page, "Skipped (5)").click();
  const rows = page.locator("main").getByRole("listitem");
  await expect(rows).toHaveText([
    /arm.*git lfs pull/,
    /dragon.*unpack it/,
    /notes.*holds no model; leave it out/,
    /project.*rename it to end in .3mf/,
    /scan.*point cloud.*example of a search/,
  ]);
  await page.getByLabel("Filter by name or reason").fill("cloud");
  await expect(rows).toHaveText([/scan/]);
  await page.getByRole("searchbox", { name: "Search" }).fill("dragon");
  await link(page, "1 file with these words could not be indexed").click();
  await expect(rows).toHaveText([/dragon/]);
});
