import * as fragkit from '/node_modules/fragkit/dist/fragkit.js';
import { answerPage } from './basics.js';

answerPage(fragkit);
