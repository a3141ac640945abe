/** The probe, with what stands in for Chromium's debugger. */

import { connect } from "../channel.js";
import { installCommon } from "../common.js";
import { followObservers } from "../observers.js";
import { followIntersections } from "./in-view.js";
import { followConsole, followPopups } from "./page-hooks.js";
import { followResizes } from "./resizes.js";

installCommon();
followConsole();
followPopups();
followResizes();
followIntersections();
followObservers();
connect();
