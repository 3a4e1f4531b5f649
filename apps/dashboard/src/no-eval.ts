// The page's security policy forbids eval, which zod tries as it builds each schema unless it is told first.
import { config } from 'zod';

config({ jitless: true });
