<?php

function run()
{
    $row = ['id' => 7];
    $name = 'x';
    out("$row[id] {$row['id']} \$name", 'it\'s $name\n');
    // trace: 7 7 $name it's $name\n
    $text = <<<TEXT
        a $name

          b
        TEXT;
    out($text === "a x\n\n  b" ? 'same' : 'different');
    // trace: same
    out(<<<'TEXT'
        $name
        TEXT);
    // trace: $name
}
