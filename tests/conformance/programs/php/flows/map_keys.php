<?php

function run()
{
    $table['a'] = 'fixed';
    $table['b'] = source();
    sink($table['a']); // safe
    sink($table['b']); // flow
    $nested['a']['b'] = source();
    sink($nested['a']['b']); // flow
}
