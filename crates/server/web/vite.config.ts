import { defineConfig } from "vite";

export default defineConfig({
  build: {
    // The content security policy allows no data: addresses.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 700,
    license: { fileName: "licences.txt" },
  },
  server: { proxy: { "/api": { target: "http://127.0.0.1:8420" } } },
});
