import { SCREENS, offer } from "../shell/features.js";
import { firstStep, learnScreen } from "./learn.js";
import { createUndo, playFromHere, retryEnd } from "./retries.js";
import { createShare, dealScreen } from "./sharing.js";

SCREENS.learn = { show: learnScreen, title: "Learn to play" };
SCREENS.deal = { show: dealScreen, title: "A shared deal" };

offer("first step", firstStep);
offer("tools", createUndo);
offer("costly move", playFromHere);
offer("end panel", retryEnd);
offer("scored hand", createShare);
