<?php
// Prints the definitions in the files named on stdin, and where each name is used, as PHP's own tokenizer reads them.
$definitions = [];
$uses = [];
foreach (array_filter(explode("\0", stream_get_contents(STDIN))) as $path) {
    $text = file_get_contents($path);
    if (str_ends_with($path, '.blade.php')) {
        $text = preg_replace(['/\{\{(?!--)(.*?)\}\}/s', '/\{!!(.*?)!!\}/s', '/@\w+ ?(\((?:[^()]++|(?1))*\))/'], '<?php $1 ?>', $text);
    }
    $tokens = array_values(array_filter(PhpToken::tokenize($text), fn ($token) => !$token->isIgnorable()));
    foreach ($tokens as $at => $token) {
        if (!$token->is([T_STRING, T_NAME_QUALIFIED, T_NAME_FULLY_QUALIFIED])) {
            continue;
        }
        $name = array_reverse(explode('\\', $token->text))[0];
        $place = ['path' => $path, 'line' => $token->line];
        if (($tokens[$at - 1] ?? null)?->is([T_FUNCTION, T_CLASS, T_INTERFACE, T_TRAIT, T_ENUM, T_CONST])) {
            $column = mb_strlen(array_reverse(explode("\n", substr($text, 0, $token->pos)))[0]);
            $definitions[] = [...$place, 'name' => $name, 'column' => $column];
        } else {
            $uses[$name][] = $place;
        }
    }
}
echo json_encode(['tool' => 'PHP ' . PHP_VERSION, 'definitions' => $definitions, 'uses' => (object) $uses]);
