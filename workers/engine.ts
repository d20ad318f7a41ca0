import { exposeService } from '../src/ui/bridge/expose.ts';
import { EngineService } from '../src/ui/services/engine.ts';
import { browserPlatform } from './platform.ts';
import { removeAbandonedScratch } from './scratch.ts';

exposeService(new EngineService(browserPlatform()));
// Private windows may have no such file system.
removeAbandonedScratch().catch(() => undefined);
