/** Standard SQL, for a connector to start from. */
@PublicApi
package io.sluice.connectors.sql;

import io.sluice.api.PublicApi;
