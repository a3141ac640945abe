import { svelte } from "@sveltejs/vite-plugin-svelte";
import react from "@vitejs/plugin-react";
import vue from "@vitejs/plugin-vue";

export default {
  plugins: [react(), vue(), svelte({ configFile: false })],
  cacheDir: process.env.VITE_CACHE_DIR,
};
