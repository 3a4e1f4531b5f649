export * from './browser.ts';
export { estimatesFromKafka, type KafkaSource } from './kafka.ts';
