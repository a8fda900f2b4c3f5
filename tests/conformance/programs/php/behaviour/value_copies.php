<?php

function change(array $record)
{
    $record['value'] = 5;
    return $record;
}

function run()
{
    $a = ['value' => 1];
    $b = $a;
    $b['value'] = 2;
    out($a['value'], $b['value']);
    $changed = change($a);
    out($a['value'], $changed['value']);
}
