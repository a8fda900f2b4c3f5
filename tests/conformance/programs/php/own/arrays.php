<?php

define('LIMIT', 3);

function run()
{
    $made['key'] = 1;
    ['key' => $one, 'pair' => [, $two]] = ['pair' => [0, 2], ...$made];
    $three = null;
    $three ??= LIMIT;
    out($one, $two, compact('three')['three'], 0 ?: 4);
    // trace: 1 2 3 4
    foreach ([1, 2] as $n) {
        switch (true) {
            case $n < 2:
                continue 2;
        }
        out($n);
    }
    // trace: 2
}
