<?php

function describe($n)
{
    return match ($n) {
        1 => 'one',
        default => 'other',
        2, 3 => 'few',
    };
}

function run()
{
    foreach ([1, 2, 3, 4] as $n) {
        out(describe($n));
    }
}
