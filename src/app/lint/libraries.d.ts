// The libraries that the console loads from their jars.

declare module "*/preact.module.js" {
  export * from "preact";
}

/** What the console uses of bpmn-visualization's bundle. */
declare namespace bpmnvisu {
  const FitType: { Center: string };

  interface Registry {
    addCssClasses(element: string, classes: string[]): void;
    removeAllCssClasses(): void;
  }

  class BpmnVisualization {
    constructor(options: { container: HTMLElement });
    load(xml: string): void;
    graph: { getGraphBounds(): { width: number; height: number } };
    navigation: { fit(options: { type: string; margin: number }): void };
    bpmnElementsRegistry: Registry;
  }
}
