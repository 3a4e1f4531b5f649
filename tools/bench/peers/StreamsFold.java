import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;

/**
 * The last tick of each minute into a window of 1,440, with its mean and vol, in Kafka Streams, exactly once.
 * Arguments: brokers, input, output, group, a folder for state.
 */
public class StreamsFold implements Processor<String, byte[], String, String> {
  public record Tick(String symbol, long time, double rate) {}

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final ObjectReader TICKS = JSON.readerFor(Tick.class);
  private ProcessorContext<String, String> context;
  private KeyValueStore<String, byte[]> lasts;
  private KeyValueStore<String, byte[]> windows;

  @Override
  public void init(ProcessorContext<String, String> context) {
    this.context = context;
    lasts = context.getStateStore("lasts");
    windows = context.getStateStore("windows");
    System.err.println("started");
  }

  @Override
  public void process(Record<String, byte[]> record) {
    try {
      Tick tick = TICKS.readValue(record.value());
      long minute = tick.time / 60_000;
      byte[] last = lasts.get(tick.symbol);
      lasts.put(tick.symbol, ByteBuffer.allocate(16).putLong(minute).putDouble(tick.rate).array());
      if (last == null || ByteBuffer.wrap(last).getLong(0) == minute) return;
      context.forward(record.withValue(observe(tick.symbol, ByteBuffer.wrap(last).getDouble(8))));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private String observe(String symbol, double rate) throws IOException {
    byte[] stored = windows.get(symbol);
    int kept = stored == null ? 0 : Math.min(stored.length, 1439 * 8);
    ByteBuffer window = ByteBuffer.allocate(kept + 8);
    if (stored != null) window.put(stored, stored.length - kept, kept);
    windows.put(symbol, window.putDouble(rate).array());

    int count = kept / 8 + 1;
    double sum = 0;
    double squares = 0;
    for (int row = 0; row < count; row++) {
      sum += window.getDouble(8 * row);
      if (row > 0) squares += Math.pow(window.getDouble(8 * row) - window.getDouble(8 * row - 8), 2);
    }
    return JSON.writeValueAsString(Map.of(
        "symbol", symbol,
        "window", Map.of("observations", count),
        "level", Map.of("mean", sum / count),
        "vol", Math.sqrt(squares / Math.max(count - 1, 1) * 525_600)));
  }

  public static void main(String[] args) {
    Topology topology = new Topology()
        .addSource("ticks", Serdes.String().deserializer(), Serdes.ByteArray().deserializer(), args[1])
        .addProcessor("fold", StreamsFold::new, "ticks")
        .addSink("estimates", args[2], Serdes.String().serializer(), Serdes.String().serializer(), "fold");
    // Cached, so that the changelog takes one record for each symbol and commit, not one for each tick.
    for (String name : new String[] {"lasts", "windows"})
      topology.addStateStore(
          Stores.keyValueStoreBuilder(Stores.inMemoryKeyValueStore(name), Serdes.String(), Serdes.ByteArray())
              .withCachingEnabled(),
          "fold");

    Properties settings = new Properties();
    settings.putAll(Map.of(
        "bootstrap.servers", args[0],
        "application.id", args[3],
        "state.dir", args[4],
        "processing.guarantee", "exactly_once_v2",
        "commit.interval.ms", "1000"));
    new KafkaStreams(topology, settings).start();
  }
}
