import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Refuses new topics as managed services do, by how the topic's name starts. */
public class ManagedPolicy implements CreateTopicPolicy {
  public void validate(RequestMetadata request) {
    String topic = request.topic();
    Map<String, String> configs = request.configs();
    if (topic.startsWith("large-segments")
        && Long.parseLong(configs.getOrDefault("segment.bytes", "104857600")) < 52428800)
      throw new PolicyViolationException("segment.bytes must be at least 52428800");
    if (topic.startsWith("few-settings"))
      for (String name : configs.keySet())
        if (!name.equals("cleanup.policy") && !name.startsWith("retention."))
          throw new PolicyViolationException(name + " is not editable");
    if (topic.startsWith("no-compaction") && "compact".equals(configs.get("cleanup.policy")))
      throw new PolicyViolationException("this tier has no compacted topics");
  }

  public void configure(Map<String, ?> configs) {}

  public void close() {}
}
