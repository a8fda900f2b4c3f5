<?php

$kept = '';
$other = '';

function remember()
{
    global $kept, $other;
    $kept = source();
    $other = 'fixed';
}

function run()
{
    global $kept, $other;
    remember();
    sink($kept); // flow
    sink($other); // safe
}
