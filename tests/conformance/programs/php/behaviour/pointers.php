<?php

function set(&$target, $value)
{
    $target = $value;
}

function run()
{
    $n = 1;
    $same = &$n;
    $same = 2;
    out($n);
    set($n, 7);
    out($n);
    $record = ['field' => 1];
    set($record['field'], 9);
    out($record['field']);
}
