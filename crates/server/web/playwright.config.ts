import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const { AKIN3D_BENCH_URL, AKIN3D_TEST_POSTGRES } = process.env;

export default defineConfig({
  testDir: "tests",
  projects: AKIN3D_BENCH_URL
    ? [{ name: "bench", testMatch: "*.bench.ts" }]
    : [
        { name: "file", testMatch: "*.spec.ts" },
        ...(AKIN3D_TEST_POSTGRES ? [{ name: "postgres", testMatch: "live.spec.ts" }] : []),
      ],
  // Most of a test is waiting for a scan or a poll.
  workers: AKIN3D_BENCH_URL ? 1 : 2,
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
