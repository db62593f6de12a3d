/** What a database supplies, and the sessions that it works in. Start at {@link Connector}. */
@PublicApi
package io.sluice.core.database;

import io.sluice.api.PublicApi;
