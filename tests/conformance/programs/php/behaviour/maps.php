<?php

function run()
{
    $table = ['a' => 1, 'b' => 2];
    $table['b'] = 5;
    $key = 'c';
    $table[$key] = 3;
    out($table['a'], $table['b'], $table['c']);
    if (!isset($table['a'], $table['d'])) {
        out($table['d'] ?? 'missing');
    }
}
