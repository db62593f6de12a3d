package io.sluice.connectors.jms;

import io.sluice.core.SluiceException.Kind;
import io.sluice.core.queue.MessageQueue;
import io.sluice.spi.source.ServiceSettings;
import jakarta.jms.ConnectionFactory;
import java.beans.IntrospectionException;
import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.beans.PropertyEditor;
import java.beans.PropertyEditorManager;
import java.util.Map;
import java.util.Objects;

/** Connections whose URL starts with {@code jms:}, through a provider's own client. */
public final class JmsProvider implements MessageQueue.Provider {
  @Override
  public MessageQueue open(
      ServiceSettings settings, String queue, boolean browsing, ClassLoader plugins) {
    // Clients find their transports through the thread's class loader.
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(plugins);
    try {
      return new JmsQueue(settings, factory(settings, plugins), queue, browsing);
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  private static ConnectionFactory factory(ServiceSettings settings, ClassLoader plugins) {
    String name = settings.get("factory");
    String url = settings.url().substring("jms:".length());
    try {
      Class<? extends ConnectionFactory> type =
          Class.forName(name, true, plugins).asSubclass(ConnectionFactory.class);
      ConnectionFactory factory =
          url.isEmpty()
              ? type.getConstructor().newInstance()
              : type.getConstructor(String.class).newInstance(url);
      for (Map.Entry<String, String> property : settings.entries("properties").entrySet()) {
        set(settings, factory, property.getKey(), property.getValue());
      }
      return factory;
    } catch (ClassNotFoundException | ClassCastException | LinkageError e) {
      throw settings.fault(
          Kind.FAILED,
          "%s is no jakarta.jms.ConnectionFactory that can be loaded (%s). Put the jars of the broker's Jakarta client in plugins/, and check 'factory'."
              .formatted(name, e));
    } catch (ReflectiveOperationException | IntrospectionException | IllegalArgumentException e) {
      // The cause's message may quote the URL.
      throw settings.fault(
          Kind.FAILED,
          "%s does not take the url or one of the properties (%s). Check them in sluice.yaml; for a factory that takes no URL, write url: \"jms:\"."
              .formatted(
                  name, Objects.requireNonNullElse(e.getCause(), e).getClass().getSimpleName()));
    }
  }

  private static void set(
      ServiceSettings settings, ConnectionFactory factory, String name, String value)
      throws IntrospectionException, ReflectiveOperationException {
    for (PropertyDescriptor property :
        Introspector.getBeanInfo(factory.getClass()).getPropertyDescriptors()) {
      if (property.getName().equalsIgnoreCase(name) && property.getWriteMethod() != null) {
        PropertyEditor editor = PropertyEditorManager.findEditor(property.getPropertyType());
        if (editor != null) {
          editor.setAsText(value);
          property.getWriteMethod().invoke(factory, editor.getValue());
          return;
        }
      }
    }
    throw settings.fault(
        Kind.FAILED,
        "the factory has no property '%s'. Remove it from 'properties'.".formatted(name));
  }
}
