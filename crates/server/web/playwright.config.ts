import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  testMatch: process.env.AKIN3D_BENCH_URL ? "*.bench.ts" : "*.spec.ts",
  workers: 1,
  reporter: "list",
  forbidOnly: true,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  use: {
    launchOptions: {
      executablePath:
        process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      // WebGL without a graphics card.
      args: ["--enable-unsafe-swiftshader", "--use-angle=swiftshader"],
    },
  },
});
