package io.sluice.engine;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Makes the promise of {@code io.sluice.api.PublicApi} in the engine, which uses no other module.
 */
@Documented
@Target(ElementType.TYPE)
public @interface EngineApi {}
