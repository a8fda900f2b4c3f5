<?php

function fill(&$text, &$table, &$other)
{
    $text = source();
    $table['value'] = source();
    $other = 'fixed';
}

function run()
{
    $table = [];
    fill($text, $table, $other);
    sink($text); // flow
    sink($table['value']); // flow
    sink($other); // safe
}
