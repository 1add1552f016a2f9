import type { Settings } from "./types.js";

/** The installer writes this at the top of the plugin. */
export const SETTINGS: Settings;
