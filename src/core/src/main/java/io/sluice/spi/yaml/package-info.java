/** A plugin's keys in a mapping, with the lines that they stand on. */
@PublicApi
package io.sluice.spi.yaml;

import io.sluice.api.PublicApi;
