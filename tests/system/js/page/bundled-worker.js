import * as fragkit from 'fragkit';
import { answerPage } from './basics.js';

answerPage(fragkit);
