import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  clearScreen: false,
  // The phone app may be served below a path.
  base: "./",
  server: { port: 1420, strictPort: true, fs: { allow: [".", "../locales"] } },
  build: {
    // The content security policy refuses data: URLs.
    assetsInlineLimit: 0,
    // The bundle is read from disk, and one file starts sooner than several.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    rollupOptions: {
      input: { index: "index.html", sw: "worker/sw.ts" },
      output: { entryFileNames: ({ name }) => (name === "sw" ? "sw.js" : "assets/[name]-[hash].js") },
    },
  },
  test: { environment: "jsdom", setupFiles: "src/testing/setup.ts", testTimeout: 60_000, maxWorkers: 2 },
});
