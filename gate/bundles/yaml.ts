export { parseYaml, yamlProblems } from '../parse/languages/data/yaml.ts';
