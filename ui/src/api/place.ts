import { isTauri } from "@tauri-apps/api/core";

/** The page is in a browser, and reaches the core from afar. What works only at the desk is left out. */
export const onPhone = !isTauri();
