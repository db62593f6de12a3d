/** What a plugin implements to add a kind of source or a file format. */
@PublicApi
package io.sluice.spi.source;

import io.sluice.api.PublicApi;
