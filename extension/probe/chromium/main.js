/** The probe: what runs in the page's own world, where its timers and sockets can be seen. */

import { connect } from "../channel.js";
import { installCommon } from "../common.js";
import { followObservers } from "../observers.js";

installCommon();
followObservers();
connect();
